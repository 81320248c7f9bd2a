; A tour of ACME's syntax.
!cpu 6510
!initmem $55
*=$1000
ptr = $fb
wide = $00fd
forced+2 = 4
!macro inc16 .at { inc .at : bne + : inc .at+1
+ }
!macro take ~.name, .size { .name = free : !set free = free + .size }
!macro take ~.name { +take ~.name, 1 }
!set free = $0400
+take ~first, 8 : +take ~second
start   lda ptr : lda wide : lda forced : lda+2 ptr : lda+1 later : lda later : lda <end
        lda (ptr),y : lda (ptr,x) : lda (ptr)+1,y : stx later,y : jmp (second)
-       dex
--      bne - : bne -- : beq + : beq ++
+       +inc16 ptr
++      +inc16 first
@cheap  bne @cheap
next
@cheap  bne @cheap
!zone one { .x lax .x }
!zone two
.x      dcp .x,y : anc #1 : dop : top : nop $12,x
later = 5
!by 1+2*3, -7/2, -7%2, 2^3^2>>8, >$1234+256, !0&3, 1 xor 3|1, 7/2.0*2, &17, %.#.#, 0x10, 'a', <*, <*
!wo *, int(sin(1)*1000), len("abc"), [4,5,6][-1], is_list([])
!be16 $1234 : !24 $123456 : !be32 -2
!hex 01 02ff
!text "a\n", 0 : !pet "aZ" : !scr "aZ@[" : !scrxor $80, "a", 1
!ct scr { lda #'a' : !tx "b" : !raw "c" }
!for i, 3, 1 { !by i } : !by i
!for j, 2 { !by j }
!set n = 0
!do while n < 9 { !by n : !set n = n + 1 } until n = 2
!while n < 4 { !by n : !set n = n + 1 }
!if n = 1 { !by 1 } else if n = 4 { !by 2 } else { !by 3 }
!ifdef nothing { !by 4 } else ifdef n { !by 5 }
!ifndef nothing !by 6
!ifdef end { !by 7 } else { !by 8 }
!pseudopc $20 {
moved   lda moved : !wo &moved
        *=$28
        !by <*
}
!xor $ff { !by 1 }
!align 7, 0 : !fill 2, 9 : !skip 2
*=*+2
end     rts
!eof
not assembled
