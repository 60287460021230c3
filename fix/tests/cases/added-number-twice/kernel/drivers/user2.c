void f(struct dev *d, int n)
{
	set(2{+, 200+});
}
