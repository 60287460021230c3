void f(struct dev *d, int n)
{
	[-old-]{+older+}(n, 1);
}
