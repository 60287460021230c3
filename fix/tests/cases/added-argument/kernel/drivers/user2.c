void f(struct dev *d, int n)
{
	init(d, &n{+, NULL+});
}
