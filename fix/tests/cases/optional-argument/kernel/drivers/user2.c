void f(struct dev *d)
{
	d->own = [-new_object(*d->own)-]{+allocate(sizeof(*d->own), USUAL)+};
}
