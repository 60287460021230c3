#include <linux/fb.h>
#include <linux/platform_device.h>
#include "example.h"

static const struct fb_ops plain = { FB_DEFAULT_IOMEM_OPS };
static const struct fb_ops in_parts = {
	__FB_DEFAULT_IOMEM_OPS_RDWR,
	__FB_DEFAULT_IOMEM_OPS_DRAW,
	__FB_DEFAULT_IOMEM_OPS_MMAP,
};

static void write_and_read(const struct fb_ops *operations)
{
	struct fb_info *screen = framebuffer_alloc(0, &platform_bus);
	static char pixels[64 * 256];

	screen->fbops = operations;
	screen->screen_base = (char __iomem *)pixels;
	screen->fix = (struct fb_fix_screeninfo){ .smem_len = sizeof(pixels), .line_length = 64, .visual = FB_VISUAL_MONO10 };
	screen->var = (struct fb_var_screeninfo){
		.xres = 512, .yres = 256, .xres_virtual = 512, .yres_virtual = 256, .bits_per_pixel = 1
	};
	must(!register_framebuffer(screen), "register");
	shell("cd /dev; last=$(ls fb* | tail -n 1); printf drawn >$last; head -c 5 $last; echo");
	say("%.5s", pixels);
	unregister_framebuffer(screen);
	framebuffer_release(screen);
}

static void run(void)
{
	say("disabled %d", fb_modesetting_disabled("example"));
	write_and_read(&plain);
	write_and_read(&in_parts);
}
EXAMPLE(run);
