void f(struct dev *d, int n)
{
	[-lcpy-]{+scpy+}(d->s);
}
