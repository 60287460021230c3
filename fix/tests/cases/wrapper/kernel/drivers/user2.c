void f(struct dev *d, int n)
{
	[-once-]{+mutex+}(&n);
}
