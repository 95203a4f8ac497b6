; CRC-32 by table, with the 386's operands and addresses.
        org 100h
table   equ 4000h

        xor ebx, ebx
entry:  mov eax, ebx
        mov cx, 8
.bit:   shr eax, 1
        jnc .next
        xor eax, 0EDB88320h
.next:  loop .bit
        mov [table+ebx*4], eax
        inc bl
        jnz entry
        mov bp, 3000
again:  xor si, si
        or eax, -1
.byte:  movzx ebx, byte [si]
        xor bl, al
        shr eax, 8
        xor eax, [table+ebx*4]
        inc si
        cmp si, 5000h
        jne .byte
        dec bp
        jnz again
        int 20h
