10 rem moon hop, for the c64
20 s=54272:w=s+4:for i=0 to 23:poke s+i,0:next:poke s+24,15
30 print "{clr}moon hop: space hops over the craters"
40 gosub 1000
50 input "speed (1-9)";v:if v<1 or v>9 then 50
60 x=30:h=0:p=0
100 get k$:if k$=" " and h=0 then h=6:gosub 1100
110 x=x-1:if h>0 then h=h-1
120 print "{home}{down}{down}{down}{down}";mid$("_^",1-(h>0),1);spc(x);"o "
130 for t=v to 9:for i=1 to 8:next i,t
140 if x>0 then 100
150 if h=0 then gosub 1200:print "craters cleared:";p:end
160 x=20+int(rnd(1)*10):p=p+1
170 if p<5 then poke s+5,9:poke s+6,0:poke s+1,90:poke w,17:for t=1 to 99:next:poke w,16:rem point
180 if p<5 then 100
190 gosub 1300:print "home safe!":end
1000 rem title tune
1010 restore:poke s+5,9:poke s+6,136
1020 read f,d:if f=0 then return
1030 poke s+1,f/256:poke s,f and 255:poke w,33
1040 for t=1 to d*110:next:poke w,32:goto 1020
1100 rem hop
1110 poke s+5,0:poke s+6,240:poke w,17
1120 for f=20 to 60 step 2:poke s+1,f:next:poke w,16:return
1200 rem crash
1210 poke s+5,0:poke s+6,249:poke s+1,30:poke w,129
1220 for f=30 to 2 step -.5:poke s+1,f:next:poke w,128:return
1300 rem home safe
1310 poke s+3,8:poke s+5,0:poke s+6,168:poke w,65
1320 for i=1 to 4:for f=30 to 60 step 3:poke s+1,f:next f,i
1330 poke w,64:return
2000 data 4455,1,6675,1,5613,1,7493,2,6675,1,5001,1,5947,2
2010 data 5613,1,4455,1,5001,1,3338,1,4455,4,0,0
