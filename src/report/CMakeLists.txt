layer(report USES app LIBRARIES dep::yaml)
embed(report.cpp src/report/page.html src/report/style.css)
