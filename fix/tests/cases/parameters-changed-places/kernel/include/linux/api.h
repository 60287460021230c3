[-void draw_frame(int width, int height);-]{+void draw_frames(int height, int width);+}
