; Loads two overlays by turns into one buffer, and runs each of them only twenty times.
        org 100h
buffer  equ 8000h
size    equ 4096

        mov bp, 2500
again:  mov si, one
        call load
        mov si, two
        call load
        dec bp
        jnz again
        int 20h

load:   mov di, buffer
        mov cx, size / 2
        rep movsw
        mov cx, 20
.run:   call buffer
        loop .run
        ret

%macro overlay 1
%rep 200
        mov ax, [7000h]
        %1 ax, bx
        mov [7002h], ax
        push ax
        pop dx
        inc bx
        cmp dx, bx
        jne $ + 3
        nop
%endrep
        ret
%endmacro
one:    overlay add
two:    overlay xor
