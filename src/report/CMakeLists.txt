layer(report USES learning steering map LIBRARIES dep::yaml)
embed(report.cpp src/report/page.html src/report/style.css)
