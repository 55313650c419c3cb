#include "textflag.h"

// Both loops keep the sums in V0 to V23, a row of the panel in V24 to V27, and
// elements of a in V28 and V29 by turns. R7 to R12 walk along the rows of a.
// They differ only in MAC, which adds to sum the products of vectors a and b.

#define ZERO(s0, s1, s2, s3) \
	VEOR s0.B16, s0.B16, s0.B16; \
	VEOR s1.B16, s1.B16, s1.B16; \
	VEOR s2.B16, s2.B16, s2.B16; \
	VEOR s3.B16, s3.B16, s3.B16

#define ROW(i, pointer, vector, a) \
	VLD1R.P (pointer)(R3), [vector.S4]; \
	MAC(4*i, a, 24);   \
	MAC(4*i+1, a, 25); \
	MAC(4*i+2, a, 26); \
	MAC(4*i+3, a, 27); \
	CMP $(i+1), R5;    \
	BEQ next

#define SUMS \
	ZERO(V0, V1, V2, V3);     \
	ZERO(V4, V5, V6, V7);     \
	ZERO(V8, V9, V10, V11);   \
	ZERO(V12, V13, V14, V15); \
	ZERO(V16, V17, V18, V19); \
	ZERO(V20, V21, V22, V23); \
	MOVD sums+0(FP), R0;      \
	MOVD a+8(FP), R7;         \
	MOVD b+16(FP), R1;        \
	MOVD aRowStep+24(FP), R2; \
	MOVD aStep+32(FP), R3;    \
	MOVD bStep+40(FP), R4;    \
	MOVD rows+48(FP), R5;     \
	MOVD depth+56(FP), R6;    \
	ADD  R2, R7, R8;          \
	ADD  R2, R8, R9;          \
	ADD  R2, R9, R10;         \
	ADD  R2, R10, R11;        \
	ADD  R2, R11, R12;        \
loop: \
	VLD1.P (R1)(R4), [V24.S4, V25.S4, V26.S4, V27.S4]; \
	ROW(0, R7, V28, 28);  \
	ROW(1, R8, V29, 29);  \
	ROW(2, R9, V28, 28);  \
	ROW(3, R10, V29, 29); \
	ROW(4, R11, V28, 28); \
	ROW(5, R12, V29, 29); \
next: \
	SUBS $1, R6; \
	BNE  loop;   \
	VST1.P [V0.S4, V1.S4, V2.S4, V3.S4], 64(R0);     \
	VST1.P [V4.S4, V5.S4, V6.S4, V7.S4], 64(R0);     \
	VST1.P [V8.S4, V9.S4, V10.S4, V11.S4], 64(R0);   \
	VST1.P [V12.S4, V13.S4, V14.S4, V15.S4], 64(R0); \
	VST1.P [V16.S4, V17.S4, V18.S4, V19.S4], 64(R0); \
	VST1.P [V20.S4, V21.S4, V22.S4, V23.S4], 64(R0)

// Go's assembler lacks SDOT, so both instructions are given by their encoding.
#define ENCODE(opcode, sum, a, b) WORD $(opcode + ((b)<<16) + ((a)<<5) + (sum))

// FMLA sum.4S, a.4S, b.4S
#define MAC(sum, a, b) ENCODE(0x4e20cc00, sum, a, b)

TEXT ·sumsNEON(SB), NOSPLIT, $0-64
	SUMS
	RET

#undef MAC

// SDOT sum.4S, a.16B, b.16B
#define MAC(sum, a, b) ENCODE(0x4e809400, sum, a, b)

TEXT ·sumsInt8NEON(SB), NOSPLIT, $0-64
	SUMS
	RET
