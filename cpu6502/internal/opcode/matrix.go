package opcode

// The opcode matrices, eight opcodes a row: mnemonic.mode, with a star on
// what the data sheet leaves out.

const nmos = `
brk     ora.ix  *jam    *slo.ix *nop.z  ora.z   asl.z   *slo.z
php     ora.#   asl     *anc.#  *nop.a  ora.a   asl.a   *slo.a
bpl.r   ora.iy  *jam    *slo.iy *nop.zx ora.zx  asl.zx  *slo.zx
clc     ora.ay  *nop    *slo.ay *nop.ax ora.ax  asl.ax  *slo.ax
jsr.a   and.ix  *jam    *rla.ix bit.z   and.z   rol.z   *rla.z
plp     and.#   rol     *anc.#  bit.a   and.a   rol.a   *rla.a
bmi.r   and.iy  *jam    *rla.iy *nop.zx and.zx  rol.zx  *rla.zx
sec     and.ay  *nop    *rla.ay *nop.ax and.ax  rol.ax  *rla.ax
rti     eor.ix  *jam    *sre.ix *nop.z  eor.z   lsr.z   *sre.z
pha     eor.#   lsr     *alr.#  jmp.a   eor.a   lsr.a   *sre.a
bvc.r   eor.iy  *jam    *sre.iy *nop.zx eor.zx  lsr.zx  *sre.zx
cli     eor.ay  *nop    *sre.ay *nop.ax eor.ax  lsr.ax  *sre.ax
rts     adc.ix  *jam    *rra.ix *nop.z  adc.z   ror.z   *rra.z
pla     adc.#   ror     *arr.#  jmp.ia  adc.a   ror.a   *rra.a
bvs.r   adc.iy  *jam    *rra.iy *nop.zx adc.zx  ror.zx  *rra.zx
sei     adc.ay  *nop    *rra.ay *nop.ax adc.ax  ror.ax  *rra.ax
*nop.#  sta.ix  *nop.#  *sax.ix sty.z   sta.z   stx.z   *sax.z
dey     *nop.#  txa     *ane.#  sty.a   sta.a   stx.a   *sax.a
bcc.r   sta.iy  *jam    *sha.iy sty.zx  sta.zx  stx.zy  *sax.zy
tya     sta.ay  txs     *tas.ay *shy.ax sta.ax  *shx.ay *sha.ay
ldy.#   lda.ix  ldx.#   *lax.ix ldy.z   lda.z   ldx.z   *lax.z
tay     lda.#   tax     *lxa.#  ldy.a   lda.a   ldx.a   *lax.a
bcs.r   lda.iy  *jam    *lax.iy ldy.zx  lda.zx  ldx.zy  *lax.zy
clv     lda.ay  tsx     *las.ay ldy.ax  lda.ax  ldx.ay  *lax.ay
cpy.#   cmp.ix  *nop.#  *dcp.ix cpy.z   cmp.z   dec.z   *dcp.z
iny     cmp.#   dex     *sbx.#  cpy.a   cmp.a   dec.a   *dcp.a
bne.r   cmp.iy  *jam    *dcp.iy *nop.zx cmp.zx  dec.zx  *dcp.zx
cld     cmp.ay  *nop    *dcp.ay *nop.ax cmp.ax  dec.ax  *dcp.ax
cpx.#   sbc.ix  *nop.#  *isc.ix cpx.z   sbc.z   inc.z   *isc.z
inx     sbc.#   nop     *sbc.#  cpx.a   sbc.a   inc.a   *isc.a
beq.r   sbc.iy  *jam    *isc.iy *nop.zx sbc.zx  inc.zx  *isc.zx
sed     sbc.ay  *nop    *isc.ay *nop.ax sbc.ax  inc.ax  *isc.ax
`

const cmos = `
brk     ora.ix  *nop.#  *nop    tsb.z   ora.z   asl.z   rmb0.z
php     ora.#   asl     *nop    tsb.a   ora.a   asl.a   bbr0.zr
bpl.r   ora.iy  ora.iz  *nop    trb.z   ora.zx  asl.zx  rmb1.z
clc     ora.ay  inc     *nop    trb.a   ora.ax  asl.ax  bbr1.zr
jsr.a   and.ix  *nop.#  *nop    bit.z   and.z   rol.z   rmb2.z
plp     and.#   rol     *nop    bit.a   and.a   rol.a   bbr2.zr
bmi.r   and.iy  and.iz  *nop    bit.zx  and.zx  rol.zx  rmb3.z
sec     and.ay  dec     *nop    bit.ax  and.ax  rol.ax  bbr3.zr
rti     eor.ix  *nop.#  *nop    *nop.z  eor.z   lsr.z   rmb4.z
pha     eor.#   lsr     *nop    jmp.a   eor.a   lsr.a   bbr4.zr
bvc.r   eor.iy  eor.iz  *nop    *nop.zx eor.zx  lsr.zx  rmb5.z
cli     eor.ay  phy     *nop    *nop.a  eor.ax  lsr.ax  bbr5.zr
rts     adc.ix  *nop.#  *nop    stz.z   adc.z   ror.z   rmb6.z
pla     adc.#   ror     *nop    jmp.ia  adc.a   ror.a   bbr6.zr
bvs.r   adc.iy  adc.iz  *nop    stz.zx  adc.zx  ror.zx  rmb7.z
sei     adc.ay  ply     *nop    jmp.iax adc.ax  ror.ax  bbr7.zr
bra.r   sta.ix  *nop.#  *nop    sty.z   sta.z   stx.z   smb0.z
dey     bit.#   txa     *nop    sty.a   sta.a   stx.a   bbs0.zr
bcc.r   sta.iy  sta.iz  *nop    sty.zx  sta.zx  stx.zy  smb1.z
tya     sta.ay  txs     *nop    stz.a   sta.ax  stz.ax  bbs1.zr
ldy.#   lda.ix  ldx.#   *nop    ldy.z   lda.z   ldx.z   smb2.z
tay     lda.#   tax     *nop    ldy.a   lda.a   ldx.a   bbs2.zr
bcs.r   lda.iy  lda.iz  *nop    ldy.zx  lda.zx  ldx.zy  smb3.z
clv     lda.ay  tsx     *nop    ldy.ax  lda.ax  ldx.ay  bbs3.zr
cpy.#   cmp.ix  *nop.#  *nop    cpy.z   cmp.z   dec.z   smb4.z
iny     cmp.#   dex     wai     cpy.a   cmp.a   dec.a   bbs4.zr
bne.r   cmp.iy  cmp.iz  *nop    *nop.zx cmp.zx  dec.zx  smb5.z
cld     cmp.ay  phx     stp     *nop.a  cmp.ax  dec.ax  bbs5.zr
cpx.#   sbc.ix  *nop.#  *nop    cpx.z   sbc.z   inc.z   smb6.z
inx     sbc.#   nop     *nop    cpx.a   sbc.a   inc.a   bbs6.zr
beq.r   sbc.iy  sbc.iz  *nop    *nop.zx sbc.zx  inc.zx  smb7.z
sed     sbc.ay  plx     *nop    *nop.a  sbc.ax  inc.ax  bbs7.zr
`
