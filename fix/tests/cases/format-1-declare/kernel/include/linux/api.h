struct dev { int a; };
