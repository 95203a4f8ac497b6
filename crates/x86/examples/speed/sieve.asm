; The sieve of Eratosthenes: short loops that keep everything in registers.
        org 100h
flags   equ 4000h
size    equ 8190

        mov bp, 3000
again:  mov di, flags
        mov cx, size
        mov al, 1
        rep stosb
        xor dx, dx
        xor si, si
next:   cmp byte [flags+si], 0
        je skip
        mov ax, si
        add ax, ax
        add ax, 3
        mov bx, si
        jmp check
strike: mov byte [flags+bx], 0
check:  add bx, ax
        cmp bx, size
        jb strike
        inc dx
skip:   inc si
        cmp si, size
        jb next
        dec bp
        jnz again
        int 20h
