typedef unsigned short u16;
[-int dice(void);-]
{+int get_dice_u32(void);
int get_dice_u16(void);+}
