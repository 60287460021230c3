void f(struct dev *d, int n)
{
	open(LOUD[- | QUIET-]);
}
