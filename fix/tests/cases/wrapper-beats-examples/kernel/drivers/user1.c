void f(struct dev *d, int n)
{
	[-grab-]{+take+}(n{+, SLEEPS+});
}
