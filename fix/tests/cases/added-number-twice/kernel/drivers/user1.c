void f(struct dev *d, int n)
{
	set(n{+, 200+});
}
