#include "textflag.h"

// Go's assembler lacks these instructions on vectors of four float32. Operands
// are the numbers of registers, the destination first.
#define ENCODE(opcode, d, n, m) WORD $(opcode + ((m)<<16) + ((n)<<5) + (d))
#define FADD4(d, n, m) ENCODE(0x4e20d400, d, n, m)
#define FMUL4(d, n, m) ENCODE(0x6e20dc00, d, n, m)
#define FDIV4(d, n, m) ENCODE(0x6e20fc00, d, n, m)
#define FMAX4(d, n, m) ENCODE(0x4e20f400, d, n, m)
#define FMIN4(d, n, m) ENCODE(0x4ea0f400, d, n, m)
#define FCVTNS4(d, n) ENCODE(0x4e21a800, d, n, 0)
#define SCVTF4(d, n) ENCODE(0x4e21d800, d, n, 0)

// HORNER sets the sum in V3 to coefficient + sum·r, where r is in V0.
#define HORNER(coefficient) \
	VMOV  coefficient.B16, V4.B16; \
	VFMLA V3.S4, V0.S4, V4.S4;     \
	VMOV  V4.B16, V3.B16

// exp is computed as on amd64: see gen/activation.go.
TEXT ·curveNEON(SB), NOSPLIT, $0-65
	MOVD  dst_base+0(FP), R0
	MOVD  x_base+24(FP), R1
	MOVD  x_len+32(FP), R2
	MOVD  c+48(FP), R3
	MOVD  series+56(FP), R4
	MOVBU logistic+64(FP), R5
	LSR   $2, R2
	CBZ   R2, done

	VLD3R   (R3), [V5.S4, V6.S4, V7.S4]                // slope, height, shift
	VLD4R.P 16(R4), [V16.S4, V17.S4, V18.S4, V19.S4]   // the clamp's ends, log₂ e, ln 2's high part
	VLD4R.P 16(R4), [V20.S4, V21.S4, V22.S4, V23.S4]   // its low part, 1/6!, 1/5!, 1/4!
	VLD3R   (R4), [V24.S4, V25.S4, V26.S4]             // 1/3!, 1/2!, 1

loop:
	VLD1.P 16(R1), [V0.S4]
	FMUL4(0, 0, 5)
	FMAX4(0, 0, 16)
	FMIN4(0, 0, 17)
	FMUL4(1, 0, 18)
	FCVTNS4(1, 1)
	SCVTF4(2, 1)
	VFMLS V19.S4, V2.S4, V0.S4
	VFMLS V20.S4, V2.S4, V0.S4
	VSHL  $23, V1.S4, V1.S4
	VADD  V26.S4, V1.S4, V1.S4 // the bits of 1 add the exponent's bias
	VMOV  V21.B16, V3.B16
	HORNER(V22)
	HORNER(V23)
	HORNER(V24)
	HORNER(V25)
	HORNER(V26)
	HORNER(V26)
	FMUL4(0, 3, 1)
	CBZ R5, store
	FADD4(0, 0, 26)
	FDIV4(0, 6, 0)
	FADD4(0, 0, 7)

store:
	VST1.P [V0.S4], 16(R0)
	SUB    $1, R2
	CBNZ   R2, loop

done:
	RET
