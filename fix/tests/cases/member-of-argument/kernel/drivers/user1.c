void f(struct dev *d, int n)
{
	go(d{+->bus+});
}
