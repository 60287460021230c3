void f(struct dev *d, int n)
{
	[-old-]{+passing+}(n);
}
