void f(struct dev *d, int n)
{
	open([-QUIET-]{+0+});
}
