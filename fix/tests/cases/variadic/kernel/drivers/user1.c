void f(struct dev *d, int n)
{
	[-DEBUG(1, -]{+note(+}"a");
}
