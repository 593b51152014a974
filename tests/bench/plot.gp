# Draws hold.svg from the hold.tsv that the benchmark writes.
set terminal svg size 720,400 font "sans-serif,13" background "white"
set output "hold.svg"
set title "Hold model, exponential delays (lower is better)"
set xlabel "Pending events"
set ylabel "Nanoseconds an event"
set logscale xy
set format x "10^{%T}"
set ytics (10, 20, 50, 100, 200, 500, 1000)
set grid
set key top left reverse Left
set style data linespoints
plot "hold.tsv" using 1:6 title "std::multimap" noenhanced lc "#999999" pt 4, \
     "" using 1:4 title "std::priority_queue" noenhanced lc "#e69f00" pt 8, \
     "" using 1:5 title "Boost 4-ary heap" lc "#009e73" pt 12, \
     "" using 1:2 title "nextev" lc "#0072b2" lw 3 pt 7
