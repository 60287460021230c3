void alloc({+struct dev *d, +}int size);
