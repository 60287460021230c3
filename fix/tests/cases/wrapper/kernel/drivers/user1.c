void f(struct dev *d, int n)
{
	[-once-]{+sema+}(&n{+, 1+});
}
