struct address { int family; };
{+struct address_unsized { int family; };+}
int bind_to(struct address{+_unsized+} *a, int size);
