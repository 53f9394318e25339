layer(report USES commands WITH_JSON LIBRARIES dep::yaml)
embed(report.cpp src/report/page.html src/report/style.css)
