void f(struct dev *d, int n)
{
	[-DEBUG(4, -]{+note(+}"%d", n);
}
