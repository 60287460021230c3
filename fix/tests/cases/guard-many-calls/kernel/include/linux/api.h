[-void drop(int id);-]{+void release(int id);+}
