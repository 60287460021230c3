[-int get_dev(int handle, struct dev **out);-]
{+struct dev *fetch_dev(int handle);+}
