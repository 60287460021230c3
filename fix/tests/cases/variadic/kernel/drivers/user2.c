void f(struct dev *d, int n)
{
	[-DEBUG(3, -]{+note(+}"%d", n);
}
