void f(struct dev *d, int n)
{
	init(d, 0{+, &d->a+});
}
