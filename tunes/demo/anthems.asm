; Four public-domain anthems, in arrangements of our own.
; A line is a bar. A row is a note for each voice and a length in sixteenths; a length of 0 ends the anthem.

.anthems:
    word .king
    word .joy
    word .emperor
    word .banner
.speeds:                        ; frames in a sixteenth
    #d8 9, 6, 8, 7

; God Save the King (traditional): G major, 3/4, 84 BPM
.king:
    #d8 G(4),B(3),G(2),4,  G(4),B(3),E(2),4,  A(4),E(4),C(3),4
    #d8 Fs(4),A(3),D(3),6,  G(4),B(3),E(3),2,  A(4),D(4),Fs(3),4
    #d8 B(4),D(4),G(3),4,  B(4),G(4),E(3),4,  C(5),E(4),C(3),4
    #d8 B(4),G(4),D(3),6,  A(4),Fs(4),Ds(3),2,  G(4),B(3),E(3),4
    #d8 A(4),E(4),C(3),4,  G(4),B(3),D(3),4,  Fs(4),A(3),D(3),4
    #d8 G(4),B(3),G(2),12
    #d8 D(5),B(4),G(2),4,  D(5),G(4),B(2),4,  D(5),B(4),D(3),4
    #d8 D(5),B(4),G(3),6,  C(5),A(4),hold,2,  B(4),G(4),hold,4
    #d8 C(5),A(4),D(3),4,  C(5),A(4),Fs(3),4,  C(5),Fs(4),A(3),4
    #d8 C(5),A(4),D(3),6,  B(4),G(4),hold,2,  A(4),Fs(4),hold,4
    #d8 B(4),G(4),G(3),4,  C(5),A(4),G(3),2,  B(4),G(4),hold,2,  A(4),D(4),G(2),2
        #d8 G(4),hold,hold,2
    #d8 B(4),G(4),G(3),6,  C(5),A(4),hold,2,  D(5),G(4),B(2),4
    #d8 E(5),G(4),C(3),2,  C(5),A(4),hold,2,  B(4),G(4),D(3),4,  A(4),Fs(4),D(3),4
    #d8 G(4),B(3),G(2),12
    #d8 rest,rest,rest,0

; Ode to Joy (Beethoven): D major, 4/4, 125 BPM
.joy:
    #d8 Fs(5),A(4),D(3),4,  Fs(5),hold,hold,4,  G(5),B(4),hold,4,  A(5),Fs(4),hold,4
    #d8 A(5),D(5),A(2),4,  G(5),B(4),hold,4,  Fs(5),A(4),hold,4,  E(5),G(4),hold,4
    #d8 D(5),Fs(4),B(2),4,  D(5),hold,hold,4,  E(5),A(4),Cs(3),4,  Fs(5),hold,D(3),4
    #d8 Fs(5),D(5),A(2),6,  E(5),Cs(5),hold,2,  E(5),Cs(5),A(2),8
    #d8 Fs(5),A(4),D(3),4,  Fs(5),hold,hold,4,  G(5),B(4),hold,4,  A(5),Fs(4),hold,4
    #d8 A(5),D(5),A(2),4,  G(5),B(4),hold,4,  Fs(5),A(4),hold,4,  E(5),G(4),hold,4
    #d8 D(5),Fs(4),B(2),4,  D(5),hold,hold,4,  E(5),A(4),Cs(3),4,  Fs(5),hold,D(3),4
    #d8 E(5),G(4),A(2),6,  D(5),Fs(4),hold,2,  D(5),Fs(4),D(3),8
    #d8 E(5),Cs(5),A(2),4,  E(5),hold,hold,4,  Fs(5),D(5),D(3),4,  D(5),A(4),hold,4
    #d8 E(5),Cs(5),A(2),4,  Fs(5),D(5),hold,2,  G(5),E(5),hold,2,  Fs(5),D(5),D(3),4
        #d8 D(5),A(4),hold,4
    #d8 E(5),Cs(5),A(2),4,  Fs(5),D(5),hold,2,  G(5),E(5),hold,2,  Fs(5),Cs(5),Bb(2),4
        #d8 E(5),hold,hold,4
    #d8 D(5),B(4),B(2),4,  E(5),Gs(4),E(3),4,  A(4),Cs(4),A(2),8
    #d8 Fs(5),A(4),D(3),4,  Fs(5),hold,hold,4,  G(5),B(4),hold,4,  A(5),Fs(4),hold,4
    #d8 A(5),D(5),A(2),4,  G(5),B(4),hold,4,  Fs(5),A(4),hold,4,  E(5),G(4),hold,4
    #d8 D(5),Fs(4),B(2),4,  D(5),hold,hold,4,  E(5),A(4),Cs(3),4,  Fs(5),hold,D(3),4
    #d8 E(5),G(4),A(2),6,  D(5),Fs(4),hold,2,  D(5),Fs(4),D(3),8
    #d8 rest,rest,rest,0

; The Emperor's Hymn (Haydn): G major, 4/4, 94 BPM
.emperor:
    #d8 G(4),B(3),G(2),6,  A(4),D(4),hold,2,  B(4),G(4),G(3),4,  A(4),Fs(4),D(3),4
    #d8 C(5),A(4),Fs(3),4,  B(4),G(4),G(3),4,  A(4),C(4),D(3),2,  Fs(4),hold,hold,2
        #d8 G(4),B(3),G(2),4
    #d8 E(5),G(4),C(3),4,  D(5),G(4),B(2),4,  C(5),Fs(4),A(2),4,  B(4),G(4),G(2),4
    #d8 A(4),E(4),C(3),4,  B(4),G(4),Cs(3),2,  G(4),E(4),hold,2,  D(5),Fs(4),D(3),8
    #d8 G(4),B(3),G(2),6,  A(4),D(4),hold,2,  B(4),G(4),G(3),4,  A(4),Fs(4),D(3),4
    #d8 C(5),A(4),Fs(3),4,  B(4),G(4),G(3),4,  A(4),C(4),D(3),2,  Fs(4),hold,hold,2
        #d8 G(4),B(3),G(2),4
    #d8 E(5),G(4),C(3),4,  D(5),G(4),B(2),4,  C(5),Fs(4),A(2),4,  B(4),G(4),G(2),4
    #d8 A(4),E(4),C(3),4,  B(4),G(4),Cs(3),2,  G(4),E(4),hold,2,  D(5),Fs(4),D(3),8
    #d8 A(4),Fs(4),D(3),4,  B(4),G(4),hold,4,  A(4),Fs(4),D(3),2,  Fs(4),D(4),hold,2
        #d8 D(4),A(3),hold,4
    #d8 C(5),A(4),Fs(3),4,  B(4),G(4),G(3),4,  A(4),Fs(4),D(3),2,  Fs(4),D(4),hold,2
        #d8 D(4),A(3),hold,4
    #d8 D(5),G(4),B(2),4,  C(5),Fs(4),A(2),4,  B(4),G(4),G(2),6,  B(4),G(4),hold,2
    #d8 Cs(5),G(4),A(2),6,  D(5),Fs(4),hold,2,  D(5),Fs(4),D(3),8
    #d8 G(5),B(4),G(2),6,  Fs(5),D(5),hold,2,  Fs(5),C(5),G(3),2,  E(5),hold,hold,2
        #d8 D(5),B(4),hold,4
    #d8 E(5),G(4),C(3),6,  D(5),hold,B(2),2,  D(5),Fs(4),A(2),2,  C(5),hold,hold,2
        #d8 B(4),G(4),G(2),4
    #d8 A(4),Fs(4),D(3),4,  B(4),G(4),hold,2,  C(5),A(4),hold,2,  D(5),G(4),B(2),2
        #d8 E(5),hold,C(3),2,  C(5),E(4),A(2),2,  A(4),hold,C(3),2
    #d8 G(4),B(3),D(3),4,  B(4),Fs(4),D(2),2,  A(4),hold,hold,2,  G(4),B(3),G(2),8
    #d8 rest,rest,rest,0

; The Star-Spangled Banner (John Stafford Smith): C major, 3/4 with an upbeat, 107 BPM
.banner:
    #d8 G(4),E(4),C(3),3,  E(4),C(4),hold,1
    #d8 C(4),G(3),C(3),4,  E(4),C(4),C(3),4,  G(4),D(4),B(2),4
    #d8 C(5),E(4),A(2),8,  E(5),Gs(4),E(3),3,  D(5),hold,hold,1
    #d8 C(5),A(4),A(2),4,  E(4),C(4),hold,4,  Fs(4),C(4),D(3),4
    #d8 G(4),B(3),G(2),8,  G(4),D(4),G(3),2,  G(4),hold,F(3),2
    #d8 E(5),G(4),C(3),6,  D(5),hold,D(3),2,  C(5),G(4),E(3),4
    #d8 B(4),G(4),G(3),8,  A(4),F(4),G(2),3,  B(4),hold,hold,1
    #d8 C(5),E(4),C(3),4,  C(5),G(4),E(3),4,  G(4),E(4),G(3),4
    #d8 E(4),C(4),G(2),4,  C(4),G(3),C(3),4,  E(5),C(5),C(3),2,  E(5),C(5),hold,2
    #d8 E(5),C(5),C(3),4,  F(5),D(5),D(3),4,  G(5),C(5),E(3),4
    #d8 G(5),E(5),C(3),8,  F(5),D(5),G(3),2,  E(5),C(5),hold,2
    #d8 D(5),B(4),G(3),4,  E(5),C(5),G(3),4,  F(5),D(5),G(3),4
    #d8 F(5),B(4),G(2),8,  F(5),D(5),G(2),4
    #d8 E(5),G(4),C(3),6,  D(5),hold,D(3),2,  C(5),G(4),E(3),4
    #d8 B(4),G(4),G(3),8,  A(4),F(4),F(3),2,  B(4),hold,hold,2
    #d8 C(5),E(4),E(3),4,  E(4),C(4),A(2),4,  Fs(4),C(4),D(3),4
    #d8 G(4),B(3),G(2),8,  G(4),D(4),F(3),4
    #d8 C(5),G(4),E(3),4,  C(5),E(4),C(3),4,  C(5),G(4),E(3),2,  B(4),hold,hold,2
    #d8 A(4),F(4),F(3),4,  A(4),F(4),F(3),4,  A(4),G(4),E(3),4
    #d8 D(5),F(4),D(3),4,  F(5),A(4),F(3),2,  E(5),hold,E(3),2,  D(5),A(4),D(3),2
        #d8 C(5),hold,hold,2
    #d8 C(5),G(4),G(2),4,  B(4),hold,hold,4,  G(4),D(4),G(3),2,  G(4),hold,F(3),2
    #d8 C(5),G(4),E(3),6,  D(5),B(4),D(3),2,  E(5),C(5),C(3),2,  F(5),hold,D(3),2
    #d8 G(5),C(5),E(3),8,  C(5),A(4),A(3),2,  D(5),hold,F(3),2
    #d8 E(5),C(5),G(3),6,  F(5),hold,hold,2,  D(5),B(4),G(2),4
    #d8 C(5),E(4),C(3),8
    #d8 rest,rest,rest,0
