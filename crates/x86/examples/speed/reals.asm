; Multiplies and divides 48-bit numbers a bit at a time, as floating point in software does.
        org 100h
rounds  equ 3000h

        mov word [rounds], 600
again:  mov word [rounds+2], 1000
each:   imul si, [rounds+2], 7919
        imul di, [rounds], 31
        or di, 4000h
        xor ax, ax
        xor bx, bx
        xor dx, dx
        mov bp, si
        mov cx, 40
times_: ror bp, 1
        jnc .shift
        add ax, bp
        adc bx, si
        adc dx, di
.shift: rcr dx, 1
        rcr bx, 1
        rcr ax, 1
        loop times_
        mov cx, 40
over:   cmp dx, di
        jne .known
        cmp bx, si
.known: jb .shift
        sub bx, si
        sbb dx, di
.shift: rcl bp, 1
        shl ax, 1
        rcl bx, 1
        rcl dx, 1
        loop over
        dec word [rounds+2]
        jnz each
        dec word [rounds]
        jnz again
        int 20h
