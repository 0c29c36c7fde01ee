import streamlit as st
from twin_model import PENALTIES, load, playground

st.set_page_config(layout="wide")
stage, side = st.columns([3, 1])
degree = side.slider("Degree", 1, 14, 1)
penalty = side.select_slider("Penalty", PENALTIES)
charts, readouts, equation = playground(st.cache_data(load)(), degree, penalty)
for chart in charts:
    stage.altair_chart(chart)
for label, value in readouts.items():
    side.metric(label, value)
stage.text(equation)
