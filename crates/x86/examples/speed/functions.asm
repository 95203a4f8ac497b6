; Nothing but the x87's roots, sines, arctangents, logarithms and powers.
        org 100h

        finit
        mov bp, 20
again:  mov cx, 10000
step:   mov [3000h], cx
        fld1
        fild word [3000h]
        fsqrt
        fsin
        fld1
        fpatan
        f2xm1
        fabs
        fyl2x
        fstp st0
        loop step
        dec bp
        jnz again
        int 20h
