; Iterates z * z + c on the x87, with variables in memory and the waits that compilers emit.
        org 100h
x       equ 3000h
y       equ 3008h
status  equ 3010h

        finit
        mov bp, 5000
again:  fldz
        fst qword [x]
        fstp qword [y]
        mov cx, 1000
step:   fld qword [x]
        fmul st0, st0
        fld qword [y]
        fmul st0, st0
        fld st1
        fadd st0, st1
        fcomp dword [limit]
        fstsw [status]
        fsubp st1, st0
        fadd qword [real]
        fld qword [x]
        fmul qword [y]
        fdiv dword [half]
        fadd qword [imaginary]
        fstp qword [y]
        fstp qword [x]
        wait
        mov ah, [status+1]
        sahf
        ja escaped
        loop step
escaped:
        dec bp
        jnz again
        int 20h

limit:  dd 4.0
half:   dd 0.5
real:   dq -0.12
imaginary:
        dq 0.74
