struct dev { {+const +}char *address; };
