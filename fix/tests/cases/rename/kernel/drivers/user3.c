void f(struct dev *d, int n)
{
	[-old-]{+older+}(2, n);
}
