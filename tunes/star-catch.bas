10 rem star catch, for the vic-20
20 s=36876:v=s+2:poke v,12
30 print "{clr}star catch":print "z and x move the net"
40 gosub 500
50 n=10:p=0:m=0
100 x=int(rnd(1)*20):y=0
110 get k$:n=n+(k$="z" and n>0)-(k$="x" and n<19)
120 if k$="z" or k$="x" then poke s+1,240:for t=1 to 40:next:poke s+1,0:rem step
130 y=y+1:print "{clr}";:for i=1 to y:print:next:print tab(x);"*"
140 for i=y to 15:print:next:print tab(n);"u"
150 if y<15 then 110
160 if x=n then p=p+1:gosub 600:goto 100
170 m=m+1:gosub 700:if m<3 then 100
180 gosub 800:print "stars caught:";p:end
500 rem title tune
510 for i=1 to 10:read a,d:poke s,a
520 for t=1 to d*130:next t:poke s,0:next i:return
600 rem catch
610 for a=225 to 245:poke s,a:for t=1 to 8:next t,a:poke s,0:return
700 rem miss
710 poke s-2,200:for t=1 to 300:next:poke s-2,0:return
800 rem game over
810 poke s+1,160:for a=12 to 0 step -1:poke v,a:for t=1 to 70:next t,a
820 poke s+1,0:poke v,12:return
900 data 195,1,207,1,201,1,215,2,209,1,219,1,215,2,201,1,207,1,195,3
