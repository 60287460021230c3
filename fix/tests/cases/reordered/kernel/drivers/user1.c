void f(struct dev *d, int n)
{
	go([-n, d-]{+d, n+});
}
