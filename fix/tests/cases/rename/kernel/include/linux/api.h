int [-old-]{+older+}(int a, int b);
