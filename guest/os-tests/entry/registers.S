| Records the registers that a command or a process starts with. The command then falls into the usual start-up code.
	.section .text.entry
	movem.l	%d0-%d7/%a0-%a7,entry_registers

| A segment list of one hunk, for CreateProc.
	.text
	.balign	4
	.globl	child_segment
child_segment:
	.long	0
	movem.l	%d0-%d7/%a0-%a7,entry_registers
	jmp	child
