/* Trinucleotide histogram, GC content and quality summary of a synthetic DNA read. */
#include <stdint.h>
#include <stdio.h>
#include <string.h>

enum base { ADE, CYT, GUA, THY };
enum { LEN = 30000, NBIN = 64 };

static char read_seq[LEN];
static uint8_t quality[LEN];

#pragma acc routine seq
static enum base encode(char c)
{
	switch (c) {
	case 'A': return ADE;
	case 'C': return CYT;
	case 'G': return GUA;
	default:  return THY;
	}
}

int main(void)
{
	static const char letters[] = "ACGT";
	int hist[NBIN] = { 0 }, want[NBIN] = { 0 };
	int i, gc = 0, want_gc = 0, lowest = 255, want_lowest = 255, window = 0;
	uint32_t state = 2024u, seen = 0, want_seen = 0;

	for (i = 0; i < LEN; i++) {
		state = state * 1664525u + 1013904223u;
		int b = state >> 30;
		read_seq[i] = letters[b];
		quality[i] = (uint8_t)(5 + (state >> 12) % 23);
		window = (window * 4 + b) % NBIN;
		if (i >= 2)
			want[window]++;
		want_gc += b == 1 || b == 2;
		want_seen |= UINT32_C(1) << quality[i];
		if (quality[i] < want_lowest)
			want_lowest = quality[i];
	}

	#pragma acc data copyin(read_seq, quality)
	{
		#pragma acc parallel loop gang vector copy(hist)
		for (i = 0; i < LEN - 2; i++) {
			int bin = encode(read_seq[i]) << 4 | encode(read_seq[i + 1]) << 2 |
				  encode(read_seq[i + 2]);
			#pragma acc atomic update
			hist[bin]++;
		}

		#pragma acc parallel loop reduction(+:gc) reduction(|:seen) reduction(min:lowest)
		for (i = 0; i < LEN; i++) {
			enum base b = encode(read_seq[i]);
			if (b == CYT || b == GUA)
				gc++;
			seen |= UINT32_C(1) << quality[i];
			lowest = quality[i] < lowest ? quality[i] : lowest;
		}
	}

	printf("GC %d of %d, lowest quality %d\n", gc, LEN, lowest);
	if (memcmp(hist, want, sizeof hist) || gc != want_gc || seen != want_seen ||
	    lowest != want_lowest) {
		puts("FAIL");
		return 1;
	}
	puts("PASS");
	return 0;
}

// devices: host multicore emulator
