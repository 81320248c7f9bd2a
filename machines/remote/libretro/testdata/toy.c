// A libretro core for what the real ones cannot be made to do. The first byte of its ROM
// chooses: 'g' wants a GPU, '0' has the oldest kind of options, 't' turns its picture,
// 'a' aborts, and 'p' has 2 MiB of RAM that shows only in its states.
// Writing to ram[ORDER] makes it crash, hang, shut down or repeat its pictures.
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { FRAMES, ORDER, COLOUR, DISC, PAD = 4, WORD = 8 };

static bool (*environment)(unsigned, void *);
static void (*video)(const void *, unsigned, unsigned, size_t);
static int16_t (*input)(unsigned, unsigned, unsigned, unsigned);
static uint8_t ram[32], save[16];
static struct { char label[17]; uint8_t ram[2 << 20]; } hidden;
static bool hides;
static uint32_t pixels[2][8];

void retro_set_environment(void *f) { environment = f; }
void retro_set_video_refresh(void *f) { video = f; }
void retro_set_input_state(void *f) { input = f; }
void retro_set_audio_sample(void *f) {}
void retro_set_audio_sample_batch(void *f) {}
void retro_set_input_poll(void *f) {}
void retro_set_controller_port_device(unsigned port, unsigned device) {}
void retro_init(void) {}
void retro_reset(void) { ram[FRAMES] = 0; }
unsigned retro_api_version(void) { return 1; }

void retro_get_system_info(struct { const char *name, *version, *extensions; bool needs_path; } *info) {
	info->name = "Toy", info->version = "1", info->extensions = "toy", info->needs_path = true;
}

void retro_get_system_av_info(struct { unsigned size[4]; float aspect; double frames, samples; } *av) {
	av->size[0] = av->size[2] = 4, av->size[1] = av->size[3] = 2, av->frames = 50;
}

static bool set_ejected(bool ejected) { return true; }
static unsigned disc(void) { return ram[DISC]; }
static bool set_disc(unsigned n) { return ram[DISC] = n, true; }
static unsigned discs(void) { return 3; }

bool retro_load_game(struct { const char *path; } *game) {
	FILE *rom = fopen(game->path, "r");
	int kind = fgetc(rom);
	fclose(rom);
	if (kind == 'g')
		return environment(14, &(char[128]){0});
	if (kind == 'a')
		abort();
	if ((hides = kind == 'p'))
		memcpy(hidden.label, "MainRAM.data8\0\0\x20", sizeof hidden.label);

	char beside[4096];
	snprintf(beside, sizeof beside, "%s.sav", game->path);
	fclose(fopen(beside, "w"));
	puts("toy prints"), fflush(stdout), getchar();

	void (*log)(int, const char *, ...);
	environment(27, &log);
	log(2, "%s has %d of %04x, %.1f%% and %zu\n", "toy", -3, 0xBEE, 1.5, (size_t)1 << 31);

	static struct { const char *text[6], *values[128][2], *standard; } options[2] = {
		{{"toy_colour", "Colour"}, {{"blue"}, {"red"}}, "red"}};
	if (kind == '0')
		environment(16, (const char *[]){"toy_colour", "Colour; red|blue", 0, 0});
	else
		environment(68, (void *[]){(void *[]){0, options}, 0});
	environment(13, (void *[]){set_ejected, 0, disc, set_disc, discs, 0, 0});
	environment(1, &(unsigned){kind == 't'});
	*(uint16_t *)&ram[WORD] = 0x1234;
	return environment(10, &(unsigned){1});
}

void retro_run(void) {
	const char *colour[] = {"toy_colour", 0};
	environment(15, colour);
	ram[COLOUR] = colour[1][0];
	*(int16_t *)&ram[PAD] = input(0, 1, 0, 256);
	ram[FRAMES]++, hidden.ram[FRAMES]++;
	if (ram[ORDER] == 'c')
		*(volatile int *)0 = 0;
	while (ram[ORDER] == 'h')
		sleep(1);
	if (ram[ORDER] == 's' && ram[FRAMES] == 10)
		environment(7, 0);
	if (ram[ORDER] == 'r' && ram[FRAMES] % 4 != 0) {
		video(0, 4, 2, sizeof pixels[0]);
		return;
	}
	pixels[0][3] = ram[FRAMES] << 16;
	video(pixels, 4, 2, sizeof pixels[0]);
}

size_t retro_serialize_size(void) { return hides ? sizeof hidden : sizeof ram; }
bool retro_serialize(void *to, size_t size) { return memcpy(to, hides ? (void *)&hidden : ram, retro_serialize_size()); }
bool retro_unserialize(const void *from, size_t size) {
	if (hides)
		return memcpy(&hidden, from, sizeof hidden);
	if (size != sizeof ram)
		return memset(ram, 0xFF, sizeof ram), false;
	return memcpy(ram, from, size);
}
void *retro_get_memory_data(unsigned id) { return id == 0 ? save : id == 2 && !hides ? ram : 0; }
size_t retro_get_memory_size(unsigned id) { return id == 0 ? sizeof save : id == 2 ? sizeof ram : 0; }
