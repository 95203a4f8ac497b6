; Sorts players by name in the manner of a Pascal compiler: far calls, stack frames, variables in
; memory, far pointers, counted strings and a stack check in every procedure.
        org 100h
players equ 4000h
count   equ 200
size    equ 32
seed    equ 3000h
rounds  equ 3004h
first   equ 3006h
second  equ 3008h

%macro far_call 1
        push cs
        call %1
%endmacro
%macro frame 1
        push bp
        mov bp, sp
        mov ax, %1
        far_call check_stack
        sub sp, %1
%endmacro
%macro push_player 1
        imul di, [%1], size
        add di, players
        push ds
        push di
%endmacro

        mov word [rounds], 200
again:  mov word [first], 0
fill:   push_player first
        far_call invent
        inc word [first]
        cmp word [first], count
        jne fill
        mov word [first], 0
outer:  mov ax, [first]
        inc ax
        mov [second], ax
inner:  push_player first
        push_player second
        far_call order
        inc word [second]
        cmp word [second], count
        jne inner
        inc word [first]
        cmp word [first], count - 1
        jne outer
        dec word [rounds]
        jnz again
        int 20h

invent: frame 2
        mov word [bp-2], 0
.more:  inc word [bp-2]
        far_call random
        xor dx, dx
        mov cx, 26
        div cx
        add dl, 'A'
        les di, [bp+6]
        add di, [bp-2]
        mov [es:di], dl
        cmp word [bp-2], 12
        jne .more
        les di, [bp+6]
        mov byte [es:di], 12
        leave
        retf 4

%macro copy 2
        %1
        push es
        push di
        %2
        push es
        push di
        far_call assign
%endmacro
%macro spare 0
        lea di, [bp-size]
        push ss
        pop es
%endmacro

order:  frame size
        les di, [bp+10]
        push es
        push di
        les di, [bp+6]
        push es
        push di
        far_call compare
        jbe .done
        copy {les di, [bp+10]}, spare
        copy {les di, [bp+6]}, {les di, [bp+10]}
        copy spare, {les di, [bp+6]}
.done:  leave
        retf 8

compare:
        cld
        mov bx, sp
        mov dx, ds
        lds si, [ss:bx+8]
        les di, [ss:bx+4]
        lodsb
        mov ah, [es:di]
        inc di
        mov cl, al
        cmp cl, ah
        jbe .short
        mov cl, ah
.short: xor ch, ch
        repe cmpsb
        jne .done
        cmp al, ah
.done:  mov ds, dx
        retf 8

assign: cld
        mov bx, sp
        mov dx, ds
        lds si, [ss:bx+8]
        les di, [ss:bx+4]
        lodsb
        stosb
        mov cl, al
        xor ch, ch
        rep movsb
        mov ds, dx
        retf 8

random: mov ax, [seed]
        mov dx, 25173
        mul dx
        add ax, 13849
        mov [seed], ax
        shr ax, 4
        retf

check_stack:
        add ax, 200h
        jc .full
        sub ax, sp
        jae .full
        retf
.full:  int 20h
