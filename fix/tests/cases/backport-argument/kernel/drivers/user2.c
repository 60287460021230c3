void f(struct dev *d, int n)
{
	enable(d->up[-, NORMAL-]);
}
