; Changes an instruction's operand before each use, as a library's routine for interrupts does.
        org 100h

        mov bp, 100
again:  mov cx, 10000
step:   mov [patch+1], cl
        call routine
        mov dx, 20
work:   add bx, ax
        dec dx
        jnz work
        loop step
        dec bp
        jnz again
        int 20h

routine:
        push bx
        push cx
patch:  mov al, 0
        pop cx
        pop bx
        ret
