/* SPDX-License-Identifier: GPL-2.0 */
void spell(char *to, int code);
[-struct label { char text[8]; };
static inline char *label_of(int code, struct label *room) { spell(room->text, code); return room->text; }
-]